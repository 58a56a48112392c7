"""What `inarow verify` checks of the study."""
