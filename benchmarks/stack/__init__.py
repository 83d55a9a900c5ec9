"""The whole job beside the usual stack."""
