"""Pictures: the 3D stage, the plots, and the HTML reports made from them."""
