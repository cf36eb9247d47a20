"""Work spread over processes, here or on Slurm."""
