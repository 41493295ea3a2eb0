"""The GitHub Action: turns the runner's environment into a run, and the result into a review."""
