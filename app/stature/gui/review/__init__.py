"""The Review page: past results, why they were decided so, and whether they were right."""
