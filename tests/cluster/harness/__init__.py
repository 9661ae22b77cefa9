"""What the tests of the image, the Compose file and the chart share."""
