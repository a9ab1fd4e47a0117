"""How a page from the browser holds what its frames and shadow roots showed."""

# On the `<div>` that follows a frame's element and holds its body. The value is the frame's bare address.
FRAME_MARK = "data-sitesift-frame"
FRAME_TITLE = "data-sitesift-title"
FAILED_MARK = "data-sitesift-failed"  # Beside `FRAME_MARK`, if the frame could not be read.
SHADOW_MARK = "data-sitesift-shadow"  # On an element whose children are those of its shadow root.

# A CSS selector for all that a page has only because it was flattened.
FLATTENED_PARTS = f"[{FRAME_MARK}], [{SHADOW_MARK}]"
