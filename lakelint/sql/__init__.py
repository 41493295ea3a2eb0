"""What SQL reads and writes: by its tokens, and by proof."""
