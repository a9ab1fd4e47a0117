"""Ask a language model about a change: `prompts` writes the question, `client` sends it, `answers` reads."""
