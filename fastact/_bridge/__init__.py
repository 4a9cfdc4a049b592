"""From Python objects to jobs for the C runtime. There is no code here for any one activation."""
