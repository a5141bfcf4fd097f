"""Results, and their forms: JSON, terminal text, Markdown and HTML."""
