/* The part of defmt.x that a Linux program needs, added to the default layout. */
SECTIONS { .defmt 0 (INFO) : { . = 1; *(.defmt.*); } } INSERT AFTER .comment;
