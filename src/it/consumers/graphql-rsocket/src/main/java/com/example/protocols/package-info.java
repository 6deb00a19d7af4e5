@NullMarked
package com.example.protocols;

import org.jspecify.annotations.NullMarked;
