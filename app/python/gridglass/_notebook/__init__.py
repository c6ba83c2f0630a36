"""Runs in a notebook: the figure of a cell, its sliders, and %%gridglass."""
