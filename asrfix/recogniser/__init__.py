"""From audio to pairs, with ESPnet. All but `data_folder` need the `espnet` extra."""
