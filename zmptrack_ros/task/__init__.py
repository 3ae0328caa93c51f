"""What the planner minimises: residuals, weights and balance geometry."""
