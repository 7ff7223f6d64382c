"""What a job runs on: tables cut into shards, and the engines that read, hold and write them."""
