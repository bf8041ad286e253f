"""Game packs, and what they let us infer from the table."""
