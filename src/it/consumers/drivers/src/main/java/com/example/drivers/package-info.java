@NullMarked
package com.example.drivers;

import org.jspecify.annotations.NullMarked;
