"""The steps and jobs that several studies use."""
