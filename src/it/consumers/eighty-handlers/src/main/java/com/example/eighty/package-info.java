@NullMarked
package com.example.eighty;

import org.jspecify.annotations.NullMarked;
