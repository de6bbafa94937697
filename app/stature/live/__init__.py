"""Live identification: a track per body, evidence over time, and guided enrolment."""
