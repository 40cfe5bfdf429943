"""What a paste inserts, and the action that converts selected HTML."""
