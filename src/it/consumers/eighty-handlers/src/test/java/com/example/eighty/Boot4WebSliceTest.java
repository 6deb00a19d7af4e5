package com.example.eighty;

import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;

@WebFluxTest(DirectController.class)
class Boot4WebSliceTest extends WebSliceChecks {}
