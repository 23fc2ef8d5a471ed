"""Results as tables of text and sentences, with a module for each question."""
