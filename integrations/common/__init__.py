"""What several integrations share. Nothing here is an integration itself."""
