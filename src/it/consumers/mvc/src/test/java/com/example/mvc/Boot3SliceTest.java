package com.example.mvc;

import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

@WebMvcTest(ReportController.class)
class Boot3SliceTest extends SliceChecks {}
