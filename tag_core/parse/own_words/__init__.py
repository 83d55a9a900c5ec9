"""Telling what a sender wrote from quoted mail, signatures and disclaimers."""
