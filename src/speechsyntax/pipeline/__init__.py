"""Turns the settings into keyed steps, and runs one step as a job."""
