"""Pictures and statements that several lessons share."""
