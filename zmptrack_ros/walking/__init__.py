"""Walking with no clip: footsteps, ZMP pattern generators and stabilisers."""
