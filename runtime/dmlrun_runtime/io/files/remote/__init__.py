"""Files in object stores and on the web. Nothing here loads until a script names a URL."""
