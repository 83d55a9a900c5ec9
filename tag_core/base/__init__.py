"""What every step uses: errors, settings, stored files, sheets, dates, workers and the cluster."""
