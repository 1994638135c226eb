"""Activities on unknown targets: an explorer, a fault-finding game, and PreDITEr step by step."""
