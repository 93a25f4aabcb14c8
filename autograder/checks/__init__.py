"""The checks, one pytest file for each topic. Students get public/ and rules/, never hidden/."""
