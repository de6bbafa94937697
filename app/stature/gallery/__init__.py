"""What users do with a gallery: enrol, train, identify, review, erase and back up."""

from stature.gallery.opening import default_gallery_path, open_gallery
from stature.gallery.store import Gallery, GalleryError

__all__ = ["Gallery", "GalleryError", "default_gallery_path", "open_gallery"]
