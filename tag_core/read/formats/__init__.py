"""One folder for each family of formats. `readers` lists them all."""
