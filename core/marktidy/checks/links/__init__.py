"""Checks of links, references and navigation entries that lead nowhere."""
