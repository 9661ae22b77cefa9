"""What the browser tests stand on: a real server, a stand-in model, and a campaign of their own."""
