"""The paper's layers, trained in mini-batches to predict who is tied to whom."""
