package com.example.mvc;

import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;

@WebMvcTest(ReportController.class)
class Boot4SliceTest extends SliceChecks {}
