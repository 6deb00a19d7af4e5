@NullMarked
package com.example.command;

import org.jspecify.annotations.NullMarked;
