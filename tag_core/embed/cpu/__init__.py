"""The encoder that is tuned for the CPU. Only this folder calls private parts of torch and numba."""
