"""What every format is read into: jobs, their steps, and the tables that they write."""
