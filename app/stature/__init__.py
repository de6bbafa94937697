"""Enrol people from Kinect skeleton recordings and recognise them, from files or live."""
