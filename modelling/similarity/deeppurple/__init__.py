"""DeepPurple (Malandrakis, Iosif and Potamianos, *SEM 2012)."""
