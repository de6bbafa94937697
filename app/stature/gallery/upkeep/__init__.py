"""Opening, erasing, backing up and exporting a gallery."""
