"""Building the files that ship with Stature. Nothing else imports this package."""
