"""The teacher's workspace. Hosts add `include("teachers_aid.web.urls")` and nothing else."""
