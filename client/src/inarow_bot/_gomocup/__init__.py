"""The bridge to engines that speak the Gomocup (Piskvork) protocol."""
