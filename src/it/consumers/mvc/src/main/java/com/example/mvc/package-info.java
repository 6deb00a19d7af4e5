@NullMarked
package com.example.mvc;

import org.jspecify.annotations.NullMarked;
