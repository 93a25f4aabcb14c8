"""Works out who handed in what. Each layout of download has a file here."""
